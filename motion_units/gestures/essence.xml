<KeyPoses version="1" description="Bunched fingertips point up and shake: this is the heart of it">
  <Pose><RightHand at="inner chest ahead" out="0.03" shape="purse" palm="up back" fingers="up forward"/></Pose>
  <Pose after="0.2" sync="stroke"><RightHand up="-0.07" palm="up up back" fingers="up forward forward"/></Pose>
  <Pose after="0.2"><RightHand up="-0.01" palm="up back" fingers="up forward"/></Pose>
  <Pose after="0.2" hold="0.3"><RightHand up="-0.07" palm="up up back" fingers="up forward forward"/></Pose>
</KeyPoses>
