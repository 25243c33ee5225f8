import { quantize } from 'earshot';
import { bucketPlot, confusionPlot, posteriorgramPlot, tsnePlot } from 'earshot/plots';
import { softmaxRows } from '../../bench/synthetic.js';

export const HOSTILE = ['<script>&amp;"</script>', '=1\u00a0]]>\u0001\ud800'];

export function hostilePlots() {
  const rows = { ...softmaxRows(8, 2, 2, 1), columns: HOSTILE };
  const options = { title: HOSTILE[0] };
  return [
    posteriorgramPlot(quantize(rows), { segments: [{ start: 0, end: 8, label: HOSTILE[1] }] }),
    tsnePlot(rows, Array(4).fill(HOSTILE).flat(), options),
    confusionPlot({
      labels: HOSTILE,
      counts: [
        [1, 2],
        [3, 4],
      ],
    }),
    bucketPlot([[5]], options),
  ];
}
