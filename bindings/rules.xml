<!-- The behaviors that `say` adds to plain words. -->
<textbinding version="1">
  <!-- For clauses with no tags. Earlier rules choose first. -->
  <Rule tag="shake" amount="0.3" words="no not never nothing nobody cannot can't don't doesn't isn't won't"/>
  <Rule tag="nod" amount="0.4" words="yes yeah sure right okay exactly absolutely certainly indeed thanks thank"/>
  <Rule tag="raise_brows" amount="0.35" ending="?？"/>
  <Rule tag="raise_brows" amount="0.38" emphasized="true"/>
  <Rule tag="raise_brows" amount="0.3" words="very really so amazing great wonderful wow oh hello hi but"/>
  <Rule tag="nod" amount="0.3" ending="!！"/>
  <Rule tag="beat" emphasized="true" apart="14"/>
  <Rule tags="beat beat_open beat_close beat_forward beat_side beat_close beat beat_roll beat_down beat_close beat_lift"
        letters="4" apart="18"/>
  <Rule tags="beat_close beat_forward beat_open beat beat_close beat_side" letters="2" apart="21"/>
  <Rule tag="nod" amount="0.2" ending=".。" letters="7"/>
</textbinding>
