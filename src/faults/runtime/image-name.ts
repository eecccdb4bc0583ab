/** Why `name` is no image reference. It completes "the name ...", and only covers slips that every runtime refuses. */
export function imageNameProblem(name: string): string | undefined {
  if (name === '') return 'is empty';
  if (name.includes('://')) return 'has a URL scheme';
  if (/[^\w.:/@[\]+-]/.test(name)) return 'holds a space or another character that image names cannot';
  if (/^[/:]|\/\/|[/:]$/.test(name)) return 'has an empty part';
  return undefined;
}
