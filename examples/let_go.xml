<!-- Conducting on a body that balances. The left arm is let go at 3.5 s, and taken back from 6.5 s to 7 s. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt" id="let_go">
  <bmlt:controller id="balance" class="BalanceController" start="0" end="9.5">
    <bmlt:parameter name="pelvisheight" value="0.85"/>
  </bmlt:controller>

  <bmlt:procanimation id="bar1" name="conduct_4" start="1.75" end="3.5"/>
  <bmlt:procanimation id="bar2" name="conduct_4" start="bar1:end" end="5.25"/>
  <bmlt:procanimation id="bar3" name="conduct_4" start="bar2:end" end="7"/>
  <bmlt:procanimation id="bar4" name="conduct_4" start="bar3:end" end="8.75"/>

  <bmlt:procanimation id="left1" name="conduct_4" start="bar1:start" end="bar1:end">
    <bmlt:parameter name="mirror" value="true"/>
  </bmlt:procanimation>
  <bmlt:controller id="hang" name="leftarmhang" start="left1:end" end="6.5"/>
  <bmlt:transition id="back" class="HermiteSplinePhysicalTransition" start="hang:end" end="left2:start"/>
  <bmlt:procanimation id="left2" name="conduct_4" start="bar4:start" end="bar4:end">
    <bmlt:parameter name="mirror" value="true"/>
  </bmlt:procanimation>
</bml>
