/** The page at /docs. */

import { serviceUrl } from "./service/http.ts";

declare function SwaggerUIBundle(options: object): void;

SwaggerUIBundle({
  dom_id: "#api",
  url: "openapi.json",
  validatorUrl: null,
  requestInterceptor: (request: { url: string }) => ({ ...request, url: serviceUrl(request.url).href }),
});
