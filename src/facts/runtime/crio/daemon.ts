import { defineDaemon } from '../daemon.ts';

export const CRI_O = defineDaemon({
  kind: 'crio',
  title: 'CRI-O',
  units: ['crio.service', 'cri-o.service'],
  program: 'crio',
  socket: '/var/run/crio/crio.sock',
  tellsOwnVersion: true,
});
