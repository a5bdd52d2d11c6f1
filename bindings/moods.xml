<!-- What `set_style` means by each mood. -->
<moodbinding version="1">
  <Mood name="neutral" description="No mood"/>
  <Mood name="happy" face="HAPPY" amount="0.45" posture="moods/happy_mood" tempo="1.15" size="1.2"
        description="Smiling and upright, with quick and open gestures"/>
  <Mood name="sad" face="SAD" amount="0.5" posture="moods/sad_mood" tempo="0.7" size="0.65"
        description="Sunken, with slow and small gestures"/>
  <Mood name="angry" face="ANGRY" amount="0.4" posture="moods/angry_mood" tempo="1.3" size="1.2"
        description="Frowning and leaning in, with sharp gestures"/>
  <Mood name="afraid" face="AFRAID" amount="0.38" posture="moods/afraid_mood" tempo="1.3" size="0.7"
        description="Wide-eyed and drawn back, with quick and small gestures"/>
  <Mood name="tired" face="TIRED" amount="0.5" posture="moods/tired_mood" tempo="0.65" size="0.6"
        description="Heavy-lidded and slack, with slow and small gestures"/>
</moodbinding>
