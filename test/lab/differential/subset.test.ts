import t from 'tap';
import { containerChanges } from './changes.ts';
import { testShare } from './share.ts';

t.test('the agent predicts what every third change does to a real node', (t) => testShare(t, containerChanges, 3));
