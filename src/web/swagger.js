// Starts Swagger UI at /docs/. The library's bundle is a classic script, which leaves its entry point on the window.

Reflect.get(
  window,
  "SwaggerUIBundle",
)({
  dom_id: "#swagger-ui",
  url: "/openapi.json",
  validatorUrl: "none",
  tryItOutEnabled: true,
  deepLinking: true,
  persistAuthorization: true,
  layout: "BaseLayout",
});
