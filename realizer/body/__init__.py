"""The body: rotations, skeleton, inverse kinematics, face and frames."""
