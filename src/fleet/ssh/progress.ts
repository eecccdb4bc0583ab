import { sizeText } from '../../model/limits.ts';
import { counted, printable } from '../../model/text.ts';

export interface Progress {
  uploading(host: string, sent: number, total: number): void;
  finished(host: string): void;
}

type Screen = Pick<NodeJS.WriteStream, 'write'> & { isTTY?: boolean; columns?: number };

/** On a terminal, one line that is redrawn and goes at the end. Elsewhere, a line for each quarter of an upload. */
export function showProgress(screen: Screen, hostCount: number): Progress {
  const percents = new Map<string, number>();
  let done = 0;
  const redraw = (): void => {
    const uploads = [...percents]
      .filter(([, percent]) => percent < 100)
      .map(([host, percent]) => `${host} ${percent}%`);
    const parts = [`checked ${done} of ${counted(hostCount, 'host')}`];
    if (uploads.length > 0) parts.push(`uploading to ${uploads.join(', ')}`);
    const line = done < hostCount ? printable(parts.join('; ')).slice(0, (screen.columns || 80) - 1) : '';
    screen.write(`\r\x1b[K${line}`);
  };
  return {
    uploading(host, sent, total) {
      const step = screen.isTTY ? 1 : 25;
      const percent = Math.floor((100 * sent) / total / step) * step;
      if (percents.get(host) === percent) return;
      percents.set(host, percent);
      if (screen.isTTY) redraw();
      else screen.write(`${printable(host)}: uploading the agent, ${percent}% of ${sizeText(total)}\n`);
    },
    finished(host) {
      percents.delete(host);
      done += 1;
      if (screen.isTTY) redraw();
    },
  };
}
