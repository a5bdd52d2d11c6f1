<!-- The behaviors that `say` adds to the accents of a sound. Of the rules for one kind, the first that holds is used. -->
<textbinding version="1">
  <Accent tags="beat beat_open beat_forward beat_side beat_down beat_wide" strength="0.8" apart="0.8"/>
  <Accent tags="beat beat_open beat_close beat_forward beat_side beat_roll beat_down beat_close beat_lift" strength="0.55" apart="0.85"/>
  <Accent tags="beat_close beat_forward beat_open beat beat_side" strength="0.4" apart="1.4"/>
  <Accent tags="nod" amount="0.3" strength="0.75" apart="3"/>
  <Accent tags="raise_brows" amount="0.38" strength="0.7" apart="2.5"/>
</textbinding>
