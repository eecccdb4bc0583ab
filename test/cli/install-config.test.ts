import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { parse, stringify } from 'yaml';
import { planFile } from '../../src/facts/plan/plan.ts';
import { diskFiles } from '../../src/host/disk.ts';
import { agent } from '../support/agent.ts';
import { issue } from '../support/authority.ts';
import { DOMAIN, installConfig, masterIgn, PASSWORD } from '../support/plan.ts';
import { scratchFolder } from '../support/tree.ts';

function saved(text, name = 'install-config.yaml') {
  const path = `${scratchFolder()}/${name}`;
  writeFileSync(path, text);
  return path;
}

t.test('a file that is no plan gives one message and exit status 2', async (t) => {
  const paths = [
    [saved(''), /is empty/],
    [saved(installConfig({ baseDomain: undefined })), /has no baseDomain/],
    [saved(installConfig({ baseDomain: '<base_domain>' })), /is no DNS name/],
    [saved(`baseDomain: a.test\npullSecret: {"auth": "${PASSWORD}"\n`), /not valid YAML or JSON.*line/],
    [saved(Buffer.from('\uFEFF{"ignition":{}}', 'utf16le'), 'master.ign'), /If it is UTF-16/],
    [saved('kind: AgentConfig\n', 'agent-config.yaml'), /is an agent-config.yaml, and needs \S+install-config.yaml/],
    [saved('kind: MachineConfig\n'), /is a MachineConfig, and so is neither an install-config.yaml nor a master.ign/],
    [saved('{"ignition":{"version":"3.2.0"},"storage":{}}'), /not bootstrap.ign/],
    [saved('#'.repeat(5_000_000)), /larger than/],
    [saved('{}', 'master.ign').replace('master.ign', 'install-config.yaml'), /does not exist.*give \S+master.ign/],
    [scratchFolder(), /is a folder/],
  ];
  for (const [path, message] of paths) {
    const { exitCode, stdout, stderr } = await agent(['--install-config', path, '--only', 'units']);
    t.match({ exitCode, stdout, stderr }, { exitCode: 2, stdout: /^$/, stderr: message });
    t.notMatch(stderr, PASSWORD);
  }
});

t.test('a plan skips the checks of a node', async (t) => {
  const path = saved(masterIgn(`api-int.${DOMAIN}`, ''));
  const { exitCode, stdout } = await agent(['--install-config', path, '--only', 'binaries', '--format', 'json']);
  t.equal(exitCode, 0);
  t.match(JSON.parse(stdout).checks, [{ status: 'skip', summary: /on a node/ }]);
});

t.test('reads the same plan, and no secret, however the file was saved', async (t) => {
  const imageContentSources = [{ mirrors: ['mirror.example.test:5000/okd'] }];
  const clean = installConfig({ additionalTrustBundle: issue('site').cert, imageContentSources });
  const read = (text) =>
    JSON.stringify(planFile.compute(diskFiles(''), saved(text)), (key, value) =>
      ['path', 'line'].includes(key) ? undefined : value,
    );
  const forms = fc.constantFrom(
    clean,
    `---\n# ours\n${clean}...\n`,
    `${clean}---\n`,
    JSON.stringify(parse(clean)),
    JSON.stringify(parse(clean), undefined, '\t'),
    stringify(parse(clean), { indent: 4, defaultStringType: 'QUOTE_DOUBLE' }),
  );
  const same = fc.property(
    forms,
    fc.constantFrom('', '\uFEFF'),
    fc.constantFrom('\n', '\r\n'),
    (form, mark, end) => read(mark + form.replaceAll('\n', end)) === read(clean),
  );
  t.match(read(clean), /mirror\.example\.test:5000/);
  t.notMatch(read(clean), PASSWORD);
  t.doesNotThrow(() => fc.assert(same, { seed: 1, numRuns: 60 }));
});
