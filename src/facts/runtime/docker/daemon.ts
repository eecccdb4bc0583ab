import { defineDaemon } from '../daemon.ts';

export const DOCKER = defineDaemon({
  kind: 'docker',
  title: 'Docker',
  units: ['docker.service'],
  program: 'dockerd',
  socket: '/var/run/docker.sock',
});

export const CRI_DOCKERD = defineDaemon({
  kind: 'cri-dockerd',
  title: 'cri-dockerd',
  units: ['cri-docker.service', 'cri-dockerd.service'],
  program: 'cri-dockerd',
  socket: '/var/run/cri-dockerd.sock',
});
