// Generated from the Python definitions by tools/viewer_types.py. Run that again instead of editing.

export const SENTENCE_END = "(?:(?!(?<=(?:^|[\\s\"'“‘„«‹(\\[¿¡])(?:[mM][rR]|[mM][rR][sS]|[mM][sS]|[mM][eE][sS][sS][rR][sS]|[dD][rR]|[dD][rR][sS]|[pP][rR][oO][fF]|[sS][tT]|[mM][tT]|[jJ][rR]|[sS][rR]|[rR][eE][vV]|[gG][eE][nN]|[gG][oO][vV]|[sS][eE][nN]|[cC][aA][pP][tT]|[lL][tT]|[sS][gG][tT]|[iI][nN][cC]|[lL][tT][dD]|[cC][oO]|[cC][oO][rR][pP]|[dD][eE][pP][tT]|[aA][vV][eE]|[rR][dD]|[bB][lL][vV][dD]|[vV][sS]|[eE][tT][cC]|[aA][pP][pP][rR][oO][xX]|[cC][aA]|[cC][fF]|[fF][iI][gG]|[vV][oO][lL]|[pP][pP]|[fF][tT]|[fF][lL]|[oO][zZ]|[lL][bB]|[lL][bB][sS]|[tT][sS][pP]|[tT][bB][sS][pP]|[eE][xX][tT]|[rR][sS]|[jJ][aA][nN]|[fF][eE][bB]|[aA][uU][gG]|[sS][eE][pP]|[sS][eE][pP][tT]|[oO][cC][tT]|[nN][oO][vV]|[dD][eE][cC]|[nN][rR]|[mM][iI][oO]|[mM][rR][dD]|[sS][tT][dD]|[bB][zZ][wW]|[uU][sS][wW]|[vV][gG][lL]|[hH][rR]|[fF][rR]|[dD][hH][rR]|[mM][eE][vV][rR]|[bB][iI][jJ][vV]|[iI][rR]|[mM][mM][eE]|[mM][lL][lL][eE]|[sS][rR][aA]|[sS][rR][tT][aA]|[dD][rR][aA]|[dD][oO][tT][tT]|[уУ][лЛ]|[пП][рР][оО][фФ]|[сС][тТ][рР]|[тТ][ыЫ][сС]|[डड][ॉॉ]|(?:\\p{L}{1,2}\\.)+\\p{L}|(?!I)\\p{Cased}|(?:[AaIi]m|[Vv]om|[Zz]u[mr]|[Dd](?:e[rnms]|ie|as)|[Ss]eit|[Ss]eine?[mnrs]?|[Aa]b) [0-9]{1,2})|^[0-9]+)\\.|(?<=(?:^|\\s)No)\\.\\n[0-9])(?:[.!?…\\u037e]|(?<=\\p{Script=Greek});|(?<=\\p{Script=Armenian}):)|(?:(?![.!?．])[\\p{Sentence_Terminal}།༎׃]|(?<!\\p{Nd})．|．(?!\\p{Nd})))[ \"'”’“»«›)\\]）」』】》*_]*\\n|(?=\\n)(?<=\\p{Script=Thai}{9}[ก-ๅ็-๎])\\s(?=[ก-ไ])";

export const PICTURE_OUTLINE = [10, 297, 284, 389, 454, 361, 397, 379, 400, 152, 176, 150, 172, 132, 234, 162, 54, 67];

export const PICTURE_LANDMARKS = [10, 297, 284, 389, 454, 361, 397, 379, 400, 152, 176, 150, 172, 132, 234, 162, 54, 67, 33, 133, 362, 263, 151, 105, 334, 168, 4, 2, 129, 358, 205, 425, 61, 291, 0, 81, 13, 311, 178, 14, 402, 17];

export type Status =
  | "IN_PREP"
  | "PENDING"
  | "LURKING"
  | "IN_EXEC"
  | "SUBSIDING"
  | "DONE"
  | "INTERRUPTED"
  | "REVOKED";

export interface PredictionFeedback {
  type: "predictionFeedback";
  seq: number;
  characterId: string;
  id: string;
  status: Status;
  globalStart: number | null;
  globalEnd: number | null;
  behaviors: Record<string, Record<string, number | null>>;
  kinds: Record<string, string>;
  links: Array<Array<string>>;
  endless?: Array<string> | null;
  attributes: Record<string, Record<string, string>>;
  predictedAt?: number | null;
}

export interface BlockProgress {
  type: "blockProgress";
  seq: number;
  characterId: string;
  id: string;
  globalTime: number;
  status: Status;
}

export interface SyncPointProgress {
  type: "syncPointProgress";
  seq: number;
  characterId: string;
  id: string;
  time: number;
  globalTime: number;
  targetTime?: number | null;
}

export type WarningType =
  | "PARSING_FAILURE"
  | "NO_SUCH_TARGET"
  | "IMPOSSIBLE_TO_SCHEDULE"
  | "BEHAVIOR_TYPE_NOT_SUPPORTED"
  | "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"
  | "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
  | "CANNOT_CREATE_BEHAVIOR";

export interface WarningFeedback {
  type: "warningFeedback";
  seq: number;
  characterId: string;
  id: string;
  warning: WarningType;
  message: string;
  line: number | null;
  dropped: "constraint" | "behavior" | "block" | null;
}

export interface WordProgress {
  type: "wordProgress";
  seq: number;
  characterId: string;
  id: string;
  word: string;
  index: number;
  offset: number;
  time: number;
  globalTime: number;
  written?: string | null;
}

export interface SpeechCut {
  type: "speechCut";
  seq: number;
  characterId: string;
  id: string;
  heard: string;
  unheard: string;
  played: number;
}

export interface EventProgress {
  type: "eventProgress";
  seq: number;
  characterId: string;
  id: string;
  message: string;
  time: number;
  globalTime: number;
}

export type Activity =
  | "start"
  | "backchannel"
  | "interruption"
  | "end";

export interface UserActivity {
  type: "userActivity";
  seq: number;
  characterId: string;
  id: string;
  activity: Activity;
  globalTime: number;
}

export interface SkeletonData {
  names: Array<string>;
  parents: Array<number>;
  offsets: Array<Array<number>>;
}

export interface CharacterData {
  id: string;
  skeleton: SkeletonData;
  avatar: string;
}

export interface Coding {
  version: number;
  quality: number;
  steps: Array<number>;
  groups: Array<number>;
}

export interface Header {
  type: "header";
  version: number;
  fps: number;
  sampleRate: number;
  faceNames: Array<string>;
  characters: Array<CharacterData>;
  coding?: Coding | null;
}

export interface TargetData {
  position: Array<number>;
  size: Array<number> | null;
}

export interface TargetsMessage {
  type: "targets";
  targets: Record<string, TargetData>;
}

export interface PhysicalMessage {
  type: "physical";
  parts: Record<string, Array<string>>;
}

export interface PictureMessage {
  type: "picture";
  characterId: string;
  image: string | null;
  landmarks: Array<Array<number>>;
}

export interface Interaction {
  paused: boolean;
  anticipators: Record<string, Record<string, number | null>>;
  followed: Record<string, Record<string, number | null>>;
}

export interface GalleryEntry {
  group: string;
  name: string;
  description: string;
  bml: string;
  unit: string | null;
}

export interface PoseData {
  values: string;
  joints: number;
}

export interface Still {
  pose: PoseData;
  centre: Array<number>;
  width: number;
}

export interface DraftRemark {
  message: string;
  line: number | null;
  fatal: boolean;
}

export interface Slider {
  name: string;
  default: number;
  least: number;
  most: number;
  step: number;
}

export interface Preview {
  remarks: Array<DraftRemark>;
  sliders: Array<Slider>;
  points: Record<string, number>;
  poses: Array<PoseData>;
  interval: number;
}

export interface Sight {
  eye: Array<number>;
  heading: number;
  field: number;
  columns: number;
  things: Array<string>;
  pixels: Array<number>;
  distances: Array<number>;
  solid: Array<number>;
  floor: Array<number>;
  cell: number;
  tile: number;
  route: Array<number>;
  automaton: string | null;
}

export interface Bone {
  node: number;
  joint: number;
  matrix: Array<number>;
  twist_joint: number;
  twist_share: number;
  damping: number;
  jaw_angle: number;
}

export interface Morph {
  node: number;
  target: number;
  inputs: Array<number>;
  gains: Array<number>;
}

export interface Expression {
  inputs: Array<number>;
  gains: Array<number>;
  morphs: Array<number>;
  weights: Array<number>;
  threshold: number;
  binary: boolean;
  blocked_by: Array<number>;
  blended_by: Array<number>;
}

export interface RigDescription {
  model: Array<number>;
  bones: Array<Bone>;
  morphs: Array<Morph>;
  expressions: Array<Expression>;
}

export type Feedback = PredictionFeedback | BlockProgress | SyncPointProgress | WarningFeedback | WordProgress | SpeechCut | EventProgress | UserActivity;

export type FramesMessage = Header | TargetsMessage | PhysicalMessage | PictureMessage;

export type Command =
  | { op: "perform"; bml: string; characterId?: string | null }
  | { op: "say"; text?: string; audio?: string | null; audioData?: string | null; id?: string | null; final?: boolean; sampleRate?: number | null; audioFormat?: string; transcript?: string | null; words?: Array<[string, number, number]> | null; auto?: boolean; characterId?: string | null }
  | { op: "interrupt"; block?: string | null; characterId?: string | null }
  | { op: "pause"; characterId?: string | null }
  | { op: "resume"; characterId?: string | null }
  | { op: "push"; impulse: Array<number>; characterId?: string | null }
  | { op: "anticipate"; relative?: boolean; id: string; points: Record<string, number | null> }
  | { op: "addAnticipator"; kind: string; bpm?: number | null; start?: number | null; patience?: number | null; id: string }
  | { op: "removeAnticipator"; id: string }
  | { op: "observe"; event?: Record<string, unknown>; id: string; time?: number | null }
  | { op: "setTarget"; id: string; position: Array<number>; size?: Array<number> | null }
  | { op: "removeTarget"; id: string }
  | { op: "addCharacter"; id: string; avatar?: string | null; voice?: string | null; position?: Array<number> | null; heading?: number | null }
  | { op: "removeCharacter"; id: string }
  | { op: "setStyle"; mood?: string | null; liveliness?: number | null; backchannels?: "none" | "nods" | "voice" | null; yields?: boolean | null; characterId?: string | null }
  | { op: "hear"; audio?: string | Array<number>; sampleRate: number; id?: string }
  | { op: "drive"; joints?: Record<string, Array<number>> | null; face?: Record<string, number> | null; effectors?: Record<string, Array<number>> | null; audio?: string | Array<number> | null; sampleRate?: number; audible?: boolean; anticipator?: string | null; speed?: number | null; turn?: number | null; hold?: number; characterId?: string | null }
  | { op: "clock" };

export const CHARACTER_OPS = ["perform", "say", "interrupt", "pause", "resume", "push", "setStyle", "drive"];
