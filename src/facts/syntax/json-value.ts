/** Undefined for text that is not JSON. The parser's own message is dropped, as it may quote a secret. */
export function jsonValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
