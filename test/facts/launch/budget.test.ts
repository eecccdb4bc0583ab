import t from 'tap';
import { kubeletLaunch } from '../../../src/facts/kubelet/launch.ts';
import { Budget } from '../../../src/facts/shell/budget.ts';
import { LIMITS } from '../../../src/model/limits.ts';
import { factOf } from '../../support/inspect.ts';

const long = `A=x\n${'A=$A$A\n'.repeat(15)}`;
const many = (count, text) => Array.from({ length: count }, (_, at) => text.replaceAll('%', at)).join('');
const often = (body) => `f() { ${body}; }\ng() { ${'f;'.repeat(90)} }\n${'g\n'.repeat(90)}`;

/** Each would take gigabytes or minutes. */
const greedy = {
  'doubled arguments': 'set -- "$@" "$@"\n'.repeat(40),
  'one doubled argument': 'set -- "$1$1"\n'.repeat(40),
  'arguments that functions multiply': `${many(7, `f%() { f$((%+1)) ${'"$@" '.repeat(40)}; }\n`).replace(/\$\(\((\d)\+1\)\)/g, (_, at) => Number(at) + 1)}f0 a`,
  'one long command': `${long}true ${'$A '.repeat(50_000)}`,
  'a value that is appended to': `${long}${'B+=$A\n'.repeat(9000)}`,
  'text that is parsed again and again': `A='[[ a ]];'\n${'A=$A$A\n'.repeat(12)}${often('eval "$A"')}`,
  'tests that are no commands': often('[[ a ]];'.repeat(20_000).slice(0, -1)),
  'many variables for many programs': `export ${many(15_000, 'V%=1 ')}\n${often('x')}`,
  'many tests of a file after many commands': `${many(3000, 'cp /a /b%\n')}${'[ -e /c ]\n'.repeat(3000)}`,
  'a chain of programs that pass on': `${'env '.repeat(30_000)}true`,
  'a long pattern': `${long}${often('case ${A}y in *${A}z) ;; esac')}`,
  'a working directory that grows': `${long}${often('cd $A')}`,
};
for (const [name, script] of Object.entries(greedy)) {
  t.test(`gives up on ${name}`, (t) =>
    t.rejects(
      factOf(kubeletLaunch, {
        base: 'kubeadm-containerd-1.7',
        files: {
          '/etc/systemd/system/kubelet.service.d/20-site.conf': '[Service]\nExecStart=\nExecStart=/opt/start --v=2\n',
          '/opt/start': { text: `#!/bin/bash\n${script}\nexec kubelet "$@"\n`, mode: '0755' },
        },
      }),
      /its scripts come to more than 4 MiB/,
    ),
  );
}

t.test("all of a host's units also pay from one sum", async (t) => {
  const host = {};
  for (let spent = 0; spent < LIMITS.allWrapperWork; spent += LIMITS.wrapperWork)
    t.throws(() => new Budget(host).spend(2 ** 40), /its scripts/);
  t.throws(() => new Budget(host).spend(1), /the host's scripts come to more than 24 MiB/);
  t.doesNotThrow(() => new Budget({}).spend(1));
});
