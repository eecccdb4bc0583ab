import t from 'tap';
import { diagnoseLines } from '../../src/diagnose/index.ts';
import { composed } from '../support/logs.ts';

const kubelet = (words) => `Jan 05 09:30:00 node1 kubelet[7]: ${words}`;
const ODD = kubelet('E0105 09:30:00.1 7 new.go:1] something odd');

t.test('gives the causes that stand, with their lines', async (t) => {
  t.match(diagnoseLines(composed('swap-on-a').split('\n'), 'kubelet.service').causes, {
    length: 1,
    0: { cause: 'swap-on', status: 'fail', vague: false, evidence: [{ path: 'kubelet.service', line: 8 }] },
  });
});

t.test('gives the last error that has no signature, and a panic before it', async (t) => {
  t.same(diagnoseLines([kubelet('E0105 09:30:00.0 7 new.go:1] earlier'), ODD]), {
    causes: [],
    lastError: { path: 'journal', line: 2, text: ODD },
  });
  t.match(diagnoseLines(['panic: nil map', ODD]).lastError, { line: 1 });
});

t.test('gives nothing for a run that came right', async (t) => {
  t.same(diagnoseLines([ODD, ...composed('healthy-kubelet-first-start').split('\n')]), {
    causes: [],
    lastError: undefined,
  });
});
