/** A fraction and its 95% interval. All three are `null` when the denominator is zero. */
export interface Estimate {
  readonly value: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

const NO_ESTIMATE: Estimate = { value: null, low: null, high: null };
export const RESAMPLES = 2000;

/** The 97.5th percentile of the standard normal distribution. */
export const Z = 1.959963984540054;

export function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** Wilson's score interval for a share of `trials` independent trials. */
export function wilson(share: number | null, trials: number): Estimate {
  if (share === null || trials === 0) return NO_ESTIMATE;
  const correction = (Z * Z) / trials;
  const centre = (share + correction / 2) / (1 + correction);
  const halfWidth = (Z * Math.sqrt((share * (1 - share) + correction / 4) / trials)) / (1 + correction);
  return { value: share, low: share === 0 ? 0 : centre - halfWidth, high: share === 1 ? 1 : centre + halfWidth };
}

/**
 * Draws as many units as there are, and counts the draws by each unit's kind. It gives the generator's next state.
 * The generator is Mulberry32: published intervals depend on its exact sequence.
 */
function resample(kindOfUnit: Uint32Array, drawn: Uint32Array, seed: number): number {
  let state = seed | 0;
  drawn.fill(0);
  for (let draw = 0; draw < kindOfUnit.length; draw++) {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    const random = ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
    (drawn[kindOfUnit[(random * kindOfUnit.length) | 0] as number] as number)++;
  }
  return state;
}

function percentile(sorted: Float64Array, fraction: number): number | null {
  const place = (sorted.length - 1) * fraction;
  const [below, above] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below === undefined || above === undefined ? null : below + (above - below) * (place % 1);
}

/** A value with the percentile interval of its resamples. Those on which it is undefined are left out. */
export function estimateFrom(value: number | null, resamples: readonly (number | null)[]): Estimate {
  if (value === null) return NO_ESTIMATE;
  const values = Float64Array.from(resamples.filter((one) => one !== null)).sort();
  return { value, low: percentile(values, 0.025), high: percentile(values, 0.975) };
}

/** For each resample, how often each unit was drawn. The array is reused. */
export function* resampledWeights(units: number, seed: number): Generator<Uint32Array> {
  const drawn = new Uint32Array(units);
  const each = drawn.map((_, unit) => unit);
  for (let done = 0, state = seed; done < RESAMPLES; done++) {
    state = resample(each, drawn, state);
    yield drawn;
  }
}

type Counts<Key extends string> = Record<Key, number>;

/** Groups units that have the same counts. The groups are sorted, so resampling doesn't depend on the input's order. */
function kindsOf<Key extends string>(
  units: Iterable<Counts<Key>>,
  keys: readonly Key[],
): { counts: number[]; size: number }[] {
  const kinds = new Map<string, { counts: number[]; size: number }>();
  for (const unit of units) {
    const counts = keys.map((key) => unit[key]);
    const name = counts.join();
    const kind = kinds.get(name) ?? { counts, size: 0 };
    kinds.set(name, kind);
    kind.size++;
  }
  return [...kinds].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, kind]) => kind);
}

/**
 * The sum of the units' counts, and a percentile bootstrap over the units for any statistic of that sum.
 * A resample on which a statistic is undefined is left out of its interval.
 */
export function bootstrap<Key extends string>(
  units: Iterable<Counts<Key>>,
  keys: readonly Key[],
  seed: number,
): { total: Counts<Key>; estimate(statistic: (sum: Counts<Key>) => number | null): Estimate } {
  const kinds = kindsOf(units, keys);
  const sumOf = (weights: ArrayLike<number>): Counts<Key> => {
    const sum = {} as Counts<Key>;
    keys.forEach((key, column) => {
      sum[key] = kinds.reduce<number>((all, { counts }, kind) => all + (counts[column] ?? 0) * (weights[kind] ?? 0), 0);
    });
    return sum;
  };
  const kindOfUnit = Uint32Array.from(kinds.flatMap(({ size }, kind) => new Array<number>(size).fill(kind)));
  let state = seed;
  const drawn = new Uint32Array(kinds.length);
  const resamples = Array.from({ length: kinds.length > 1 ? RESAMPLES : 1 }, () => {
    state = resample(kindOfUnit, drawn, state);
    return sumOf(drawn);
  });
  const total = sumOf(kinds.map(({ size }) => size));
  return {
    total,
    estimate: (statistic) => estimateFrom(statistic(total), resamples.map(statistic)),
  };
}
