import { PROJECT } from './bundle.ts';

/** Writes a case from test/cases to a temporary folder. Test code is untyped, so it is loaded by path. */
export async function modelledHost(spec: string | object): Promise<{ root: string; args: string[] }> {
  const { writeCase } = await import(`${PROJECT}test/support/tree.ts`);
  return writeCase(spec);
}
