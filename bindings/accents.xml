<!-- The behaviors that `say` adds to the accents of a sound. Of the rules for one kind, the first that holds is used. -->
<textbinding version="1">
  <Accent strength="0.7" apart="0.62" tags="beat beat_open beat_forward beat_side beat_down beat_wide beat_lift"/>
  <Accent strength="0.58" apart="0.75" tags="beat beat_open beat_close beat_forward beat_side beat_roll beat_down beat_lift conduit"/>
  <Accent strength="0.52" apart="1.1" tags="beat beat_close beat_forward beat_down beat_close beat_roll beat_open flick"/>
  <Accent strength="0.75" apart="2.2" tags="nod" amount="0.35"/>
  <Accent strength="0.7" apart="2.5" tags="raise_brows" amount="0.38"/>
</textbinding>
