import { defineDaemon } from '../daemon.ts';

export const CONTAINERD = defineDaemon({
  kind: 'containerd',
  title: 'containerd',
  units: ['containerd.service'],
  program: 'containerd',
  socket: '/run/containerd/containerd.sock',
  tellsOwnVersion: true,
});
