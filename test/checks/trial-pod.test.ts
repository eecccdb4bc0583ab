import t from 'tap';
import check from '../../checks/trial-pod.ts';
import { containerd1, expectEach } from '../support/runtimes.ts';

expectEach(t, check, 'skip', { 'no --trial': [containerd1(), /needs --trial/] });
