// Stands in for the browser's globals in the bundle that draws figures under Node. See scripts/bundle-page.mjs.
import { parseHTML } from "linkedom";

export const { document } = parseHTML("<html></html>");

export const window = { document };

export class XMLSerializer {
  serializeToString(svg: SVGElement): string {
    svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
    return svg.toString();
  }
}
