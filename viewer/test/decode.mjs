// Decodes a compact stream with the playground's decoder. The file is JSON: a header, and packets in base64.
// Prints what each packet gave: a frame, null, or an error's message.
import { readFileSync } from "node:fs";
import { CompactDecoder } from "../src/playback/compact.ts";

const { header, packets } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const decoder = new CompactDecoder(header, header.coding);
const results = packets.map((packet) => {
  try {
    const frame = decoder.decode(new Uint8Array(Buffer.from(packet, "base64")));
    return frame ? { ...frame, samples: [...frame.samples] } : null;
  } catch (error) {
    return error.message;
  }
});
console.log(JSON.stringify(results));
