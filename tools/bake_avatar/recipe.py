"""Who the avatar is: a mix of MakeHuman's body targets, and the expression that the face rests in."""

HEIGHT_M = 1.745
"""Barefoot and without hair."""
SOLE_THICKNESS_M = 0.012

EYE_ENLARGEMENT = 1.13
HEAD_ENLARGEMENT = 1.05

# A star stands for both sides.
BODY_TARGETS = {
    "macrodetails/caucasian-male-young": 0.46,
    "macrodetails/african-male-young": 0.14,
    "macrodetails/asian-male-young": 0.12,
    "macrodetails/caucasian-female-young": 0.22,
    "macrodetails/african-female-young": 0.06,
    "macrodetails/proportions/male-young-averagemuscle-averageweight-idealproportions": 0.5,
    "torso/torso-muscle-pectoral-decr": 0.6,
    "breast/female-young-averagemuscle-averageweight-mincup-maxfirmness": 0.3,
    "torso/measure-shoulder-dist-decr": 0.25,
    "torso/torso-muscle-dorsi-decr": 0.4,
    "arms/*-upperarm-shoulder-muscle-decr": 0.6,
    "arms/*-upperarm-muscle-decr": 0.3,
    "pelvis/bulge-decr": 0.6,
    "head/head-oval": 0.3,
    "head/head-age-decr": 0.15,
    "chin/chin-height-decr": 0.25,
    "chin/chin-width-incr": 0.25,
    "chin/chin-prominent-incr": 0.25,
    "cheek/*-cheek-volume-incr": 0.25,
    "cheek/*-cheek-trans-up": 0.3,
    "eyebrows/eyebrows-trans-up": 0.15,
    "eyes/*-eye-height2-incr": 0.3,
    "eyes/*-eye-bag-decr": 0.4,
    "ears/*-ear-shape-round": 0.5,
    "nose/nose-scale-vert-decr": 0.15,
    "nose/nose-point-up": 0.15,
    "nose/nose-scale-horiz-decr": 0.1,
    "mouth/mouth-scale-horiz-incr": 0.3,
    "mouth/mouth-angles-up": 0.5,
    "mouth/mouth-lowerlip-volume-decr": 0.3,
    "mouth/mouth-lowerlip-height-decr": 0.25,
    "mouth/mouth-upperlip-volume-decr": 0.2,
}

RESTING_EXPRESSION = {
    "mouthSmileLeft": 0.25,
    "mouthSmileRight": 0.25,
    "cheekSquintLeft": 0.1,
    "cheekSquintRight": 0.1,
    "eyeSquintLeft": 0.2,
    "eyeSquintRight": 0.2,
    "mouthClose": 0.042,
    "browInnerUp": 0.06,
    "browOuterUpLeft": 0.1,
    "browOuterUpRight": 0.1,
}
