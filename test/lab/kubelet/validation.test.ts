// PREFLIGHT_KUBELETS=all tries the samples on every release that conda-forge has.
import { mkdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { REAL_VERSIONS, withRealKubelet } from '../../../scripts/kubelet-tables/real-kubelet.ts';
import { reportOn } from '../../support/inspect.ts';
import { KUBELET_CHECKS } from '../../support/kubelet.ts';
import { HEADER, VALIDATED } from './samples.ts';

const [OLD, NEW] = ['1.23.6', '1.34.3'];

t.test('the tables agree with an old and a new kubelet', async (t) => {
  const script = ['--import', 'tsx', 'scripts/verify-kubelet-tables.ts', OLD, NEW];
  const { exitCode, all } = await execa(process.execPath, script, { all: true, reject: false });
  t.equal(exitCode, 0, all);
  t.equal(all.match(/: (\d{3}) of \1 claims hold/g)?.length, 2);
});

function hostWith(version, config, dropIn, args) {
  const words = args.map((word) => JSON.stringify(word.replaceAll('%', '%%'))).join(' ');
  const files = {
    '/etc/systemd/system/kubelet.service.d/20-sample.conf': `[Service]\nEnvironment=KUBELET_CONFIG_DROPIN_DIR_ALPHA=on\nExecStart=\nExecStart=/usr/bin/kubelet ${words}\n`,
    '/sample.yaml': config,
    '/sample.d/10.conf': dropIn,
  };
  return { base: 'kubeadm', assume: { kubelet: version }, files };
}

for (const version of process.env.PREFLIGHT_KUBELETS === 'all' ? REAL_VERSIONS : [NEW]) {
  t.test(`a check fails exactly where kubelet ${version} refuses its flags or config`, (t) =>
    withRealKubelet(version, async ({ folder, run }) => {
      mkdirSync(`${folder}/sample.d`);
      for (const { title, config, file = HEADER + config, dropIn = '', args } of VALIDATED) {
        const words = ['--config=sample.yaml', ...(dropIn ? ['--config-dir=sample.d'] : []), ...args];
        writeFileSync(`${folder}/sample.yaml`, file);
        writeFileSync(`${folder}/sample.d/10.conf`, dropIn);
        const [real, { checks }] = await Promise.all([
          run(...words),
          reportOn(KUBELET_CHECKS, hostWith(version, file, dropIn, words)),
        ]);
        const worst = checks.filter(({ status }) => ['fail', 'unknown'].includes(status));
        const detail = { agent: worst.map(({ summary }) => summary), kubelet: real.output.slice(0, 600) };
        t.same([...new Set(worst.map(({ status }) => status))], real.accepted ? [] : ['fail'], title, detail);
      }
    }),
  );
}
