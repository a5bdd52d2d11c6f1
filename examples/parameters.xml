<!-- Parameter change: the voice and the conducting grow while they play. -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:bmlt="http://hmi.ewi.utwente.nl/bmlt"
     xmlns:bmla="http://www.asap-project.org/bmla" id="parameters">
  <speech id="say"><text>We begin very softly, and then we grow and grow to the very end.</text></speech>
  <bmlt:procanimation id="bar" name="conduct_4" start="say:start" end="say:end"/>
  <bmla:parametervaluechange id="louder" target="say" paramId="volume" start="say:start" end="say:end">
    <bmla:trajectory type="ease-in" initialValue="15" targetValue="90"/>
  </bmla:parametervaluechange>
  <bmla:parametervaluechange id="larger" target="bar" paramId="size" start="say:start" end="say:end">
    <bmla:trajectory type="linear" initialValue="0.3" targetValue="1.3"/>
  </bmla:parametervaluechange>
</bml>
