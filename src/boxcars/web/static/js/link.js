// Share links: `#v=1&q=QUESTION`, where QUESTION is JSON, deflated with zlib, in base64url.
// Links live for ever in forums, so this must go on reading every format that it ever wrote.

const FORMAT = "1";
const LARGEST_QUESTION_BYTES = 4_000_000;
// What a forum takes along when a link stands in a sentence.
const SENTENCE_END = /(?:[.,;:!?)\]>'"]|%3E|%22){1,8}$/;

export async function toFragment({ question, view, output }) {
  const packed = new Blob([JSON.stringify(question)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const fields = new URLSearchParams({ v: FORMAT, q: toBase64(bytes) });
  if (view !== "exactly") fields.set("view", view);
  if (output) fields.set("output", output);
  return `#${fields}`;
}

/** What a link holds. Throws an error whose message is fit to show. */
export async function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1).replace(SENTENCE_END, ""));
  if (Number(fields.get("v")) > Number(FORMAT)) {
    throw new Error("this link was made by a newer boxcars");
  }
  try {
    const unpacked = new Blob([fromBase64(fields.get("q"))])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(atMost(LARGEST_QUESTION_BYTES));
    const question = JSON.parse(await readText(unpacked));
    return { question, view: fields.get("view"), output: fields.get("output") };
  } catch (cause) {
    throw new Error("this link is damaged or cut short", { cause });
  }
}

async function readText(bytes) {
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) text += part.value;
  return text;
}

function atMost(limit) {
  let size = 0;
  return new TransformStream({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > limit) throw new RangeError("too long");
      controller.enqueue(chunk);
    },
  });
}

function toBase64(bytes) {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}
