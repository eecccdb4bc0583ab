import { defineCheck } from '../src/facts/check.ts';
import { joinOutcomes } from '../src/faults/join/index.ts';

export default defineCheck({
  id: 'join',
  title: 'the kubeadm join command that --join gives would work on this host',
  needs: { outcomes: joinOutcomes },
  judge: ({ outcomes }) => outcomes,
});
