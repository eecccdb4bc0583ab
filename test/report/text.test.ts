import t from 'tap';
import { buildReport } from '../../src/model/report.ts';
import { textReport } from '../../src/report/text.ts';
import { failing } from '../gate/reports.ts';

const host = { name: 'node1', layout: 'kubeadm', stage: 'joined', kubelet: 'running' };
const text = (check) => textReport(buildReport(host, [check], new Date(0)));

t.test("a plugin's failure is not taken for a prediction about the kubelet", async (t) => {
  t.match(text(failing('swap', 'kubelet')), 'will fail at its next start');
  t.notMatch(text({ ...failing('data-disk', 'kubelet'), plugin: true }), 'will fail at its next start');
});
