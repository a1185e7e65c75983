import { geoEqualEarth, geoPath } from 'd3-geo';
import { feature } from 'topojson-client';
import type { GeometryCollection, Topology } from 'topojson-specification';
import atlas from 'world-atlas/countries-110m.json';

type World = Topology<{ countries: GeometryCollection<{ name: string }> }>;

const WIDTH = 800;
const ANTARCTICA = '010';
/** The atlas gives no number to these, so they take the code that address databases give them. */
const UNNUMBERED: Partial<Record<string, string>> = { Kosovo: 'XK', 'N. Cyprus': 'CY', Somaliland: 'SO' };

const world = atlas as unknown as World;
const features = feature(world, world.objects.countries).features.filter(({ id }) => id !== ANTARCTICA);
const land = { type: 'FeatureCollection', features } as const;
// Turned so that the map's edge runs through the Bering Strait, and not through Siberia.
const draw = geoPath(geoEqualEarth().rotate([-11, 0]).fitWidth(WIDTH, land)).digits(1);

export const viewBox = `0 0 ${WIDTH} ${Math.ceil(draw.bounds(land)[1][1])}`;

export const shapes = features.map((country) => ({
  // A locale turns the atlas's numeric ISO code into the two letters: 276 into DE.
  code: UNNUMBERED[country.properties.name] ?? new Intl.Locale(`und-${country.id ?? 'ZZ'}`).region ?? '',
  path: draw(country) ?? '',
}));
