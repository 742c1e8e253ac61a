// Finds the JSON in a reply, which may come in a code fence, after reasoning or between remarks.
const MAX_CANDIDATES = 8;

function parse(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/** The outermost balanced {…} and […] spans. One that never closes gives nothing, not its inner parts. */
function bracketedSpans(text: string): string[] {
  const spans: string[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\\") at++;
      else inString = character !== '"';
    } else if (character === "{" || character === "[") {
      if (depth++ === 0) start = at;
    } else if (depth > 0) {
      if (character === '"') inString = true;
      else if ((character === "}" || character === "]") && --depth === 0) spans.push(text.slice(start, at + 1));
    }
  }
  return spans;
}

/** The values that the reply may mean, the likeliest first. */
export function jsonCandidates(reply: string): unknown[] {
  const whole = parse(reply);
  if (whole.length > 0) return whole;
  const afterReasoning = reply.slice(/<\/(?:think|thinking|reasoning)>/i.exec(reply)?.index ?? 0);
  if (/^\s*<(think|thinking|reasoning)>/i.test(afterReasoning)) return [];
  const answer = afterReasoning.replace(/^<\/\w+>/, "");
  const codeBlocks = answer.split("```").filter((_, index) => index % 2 === 1);
  const fenced = codeBlocks.map((block) => block.replace(/^json\b/i, "")).reverse();
  // Longest first: a remark such as "see [1]" is JSON too.
  const spans = bracketedSpans(answer).sort((a, b) => b.length - a.length);
  for (const texts of [[answer], fenced, spans]) {
    const values = texts.slice(0, MAX_CANDIDATES).flatMap(parse);
    if (values.length > 0) return values;
  }
  return [];
}
