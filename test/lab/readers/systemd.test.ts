import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { type FactContext, factContext } from '../../../src/facts/fact.ts';
import { isOpaque } from '../../../src/facts/syntax/argument.ts';
import { expandCommand } from '../../../src/facts/systemd/command.ts';
import { environmentOf } from '../../../src/facts/systemd/environment.ts';
import { serviceNamed } from '../../../src/facts/systemd/service.ts';
import { treeHost } from '../../../src/host/open.ts';
import { DEFAULT_SETTINGS } from '../../../src/model/settings.ts';
import { createContainer } from '../harness/index.ts';
import { FOLDER, generatedUnit, RECORDER } from './unit-generator.ts';

const SEED = Number(process.env.PREFLIGHT_LAB_SEED ?? 1);
const UNITS = 600;
const SET_BY_SYSTEMD = /^(?:PATH|LANG|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID)=/;

const RECORDER_SCRIPT = `#!/bin/bash
cgroup=$(< /proc/self/cgroup)
record=${FOLDER}/record-\${cgroup##*/}
for argument; do printf '%s\\0' "$argument"; done > "$record.args"
cat /proc/$$/environ > "$record.env"
`;

type Launch = { args: string[]; env: string[] } | 'not started';

const ownVariables = (env: string[]) => env.filter((entry) => !SET_BY_SYSTEMD.test(entry)).sort();

async function predicted({ get }: FactContext, name: string): Promise<Launch> {
  const { refusal, start } = await get(serviceNamed(name));
  const { variables, files } = await get(environmentOf(name));
  if (refusal || files.some((file) => file.problem && !file.optional)) return 'not started';
  const [program, ...args] = expandCommand(start[0], variables).map(({ value }) => value);
  if (program !== RECORDER && program !== 'record') return 'not started';
  return { args, env: ownVariables([...variables].map(([key, { value }]) => `${key}=${value}`)) };
}

async function recorded(root: string, name: string): Promise<Launch> {
  const words = async (kind: string) =>
    (await readFile(`${root}${FOLDER}/record-${name}.${kind}`, 'utf8')).split('\0').slice(0, -1);
  const args = await words('args').catch(() => undefined);
  return args ? { args, env: ownVariables(await words('env')) } : 'not started';
}

t.test('the agent works out the arguments and the environment that systemd gives a unit', async (t) => {
  const guest = await createContainer(t);
  const place = async (path: string, text: string, mode = 0o644) => {
    await mkdir(dirname(guest.root + path), { recursive: true });
    await writeFile(guest.root + path, text, { mode });
  };
  const units = fc
    .sample(generatedUnit, { seed: SEED, numRuns: UNITS })
    .map((files, index) => ({ stem: `generated${index}`, files }));
  await place(RECORDER, RECORDER_SCRIPT, 0o755);
  for (const { stem, files } of units) {
    await place(`/etc/systemd/system/${stem}.service`, files.unit);
    await place(`/etc/systemd/system/${stem}.service.d/10.conf`, files.dropIn);
    for (const [index, text] of files.envFiles.entries()) await place(`${FOLDER}/${stem}.${index + 1}`, text);
  }

  await guest.boot();
  await guest.attempt(`systemctl start ${units.map(({ stem }) => stem).join(' ')}`, { seconds: 300 });
  await guest.until(`[ -z "$(systemctl list-units --no-legend --state active,activating,deactivating 'generated*')" ]`);

  const context = factContext(treeHost(guest.root, new AbortController().signal), DEFAULT_SETTINGS);
  const seen = { started: 0, refused: 0, differing: 0 };
  for (const { stem, files } of units) {
    const [ours, real] = [await predicted(context, `${stem}.service`), await recorded(guest.root, `${stem}.service`)];
    // The agent does not work out specifiers such as the machine id.
    if (ours !== 'not started' && [...ours.args, ...ours.env].some(isOpaque)) continue;
    seen[real === 'not started' ? 'refused' : 'started'] += 1;
    if (JSON.stringify(ours) === JSON.stringify(real)) continue;
    seen.differing += 1;
    t.comment(`${stem} of seed ${SEED}: ${JSON.stringify({ ours, real, files })}`);
  }
  t.comment(JSON.stringify(seen));
  t.equal(seen.differing, 0);
  t.ok(seen.started > UNITS / 3 && seen.refused > UNITS / 20, 'the inputs reach both outcomes');
});
