/** The password to use in tests. Every answer, log and stored file of every test service is searched for it. */
export const PLANTED_SECRET = 'Qz7plantedXw9 <&"é/+>Kv4tailMn2';

const PARTS = ["Qz7plantedXw9", "Kv4tailMn2"];
const bytes = Buffer.from(PLANTED_SECRET);
const inHex = PARTS.map((part) => Buffer.from(part).toString("hex"));
const traces = [
  ...PARTS,
  ...inHex,
  ...inHex.map((hex) => hex.toUpperCase()),
  ...[0, 1, 2].map((offset) => bytes.subarray(offset, offset + 12).toString("base64")),
].flatMap((trace) => [Buffer.from(trace), Buffer.from(trace, "utf16le")]);

/** What may stand between two characters: punctuation, UTF-16's zeros, a tree's own words, a list's number, kerning. */
const GAP = String.raw`(?:[^A-Za-z\d]|\\[nt]|listitem|button|row|ref=e\d+|\d+\.|-\d+ ){0,24}`;
/** Its first seven characters, so that a beginning is caught as well. */
const IN_PIECES = new RegExp([...PLANTED_SECRET.slice(0, 7)].join(GAP));

export function findPlantedSecret(content, where) {
  const haystack = Buffer.from(content);
  const trace = traces.find((candidate) => haystack.includes(candidate));
  const at = trace ? haystack.indexOf(trace) : haystack.toString("latin1").search(IN_PIECES);
  if (at < 0) return;
  throw new Error(`The planted secret is in ${where}: ${haystack.subarray(Math.max(0, at - 120), at + 120)}`);
}
