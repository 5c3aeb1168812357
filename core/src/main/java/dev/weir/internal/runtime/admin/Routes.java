package dev.weir.internal.runtime.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.StoreUnavailableException;
import dev.weir.internal.engine.Metrics;
import dev.weir.internal.rules.request.UrlEncoded;
import dev.weir.internal.support.Json;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.Map;

/** Answers the requests of the admin port. */
record Routes(Access access, Page page, Dashboard dashboard, Metrics metrics) {
  FullHttpResponse answer(FullHttpRequest request) {
    String route = request.method() + " " + request.uri().split("\\?", 2)[0];
    if (request.decoderResult().isFailure()) {
      return error(400, "The request cannot be read.");
    }
    if (route.equals("GET /")) {
      return reply(200, "text/html", page.html());
    }
    if (access.isCrossSite(request.headers())) {
      return error(403, "Other sites may not use this port.");
    }
    if (!access.mayRead(request.headers())) {
      return unauthorized();
    }
    return switch (route) {
      case "GET /metrics" -> reply(200, "text/plain; version=0.0.4", PrometheusText.of(metrics));
      case "GET /api/state" -> json(200, dashboard.state());
      case "POST /api/status" -> inspect(request, false);
      case "POST /api/reset" ->
          access.hasToken(request.headers()) ? inspect(request, true) : unauthorized();
      default -> error(404, "There is no such route.");
    };
  }

  /** The key comes in the body, to stay out of logs and histories. */
  private FullHttpResponse inspect(FullHttpRequest request, boolean reset) {
    Map<String, List<String>> form =
        UrlEncoded.parse(request.content().toString(ISO_8859_1), UTF_8);
    try {
      String limit = form.getOrDefault("limit", List.of("")).get(0);
      return json(200, dashboard.inspect(limit, form.getOrDefault("key", List.of()), reset));
    } catch (IllegalArgumentException e) {
      return error(400, String.valueOf(e.getMessage()));
    } catch (StoreUnavailableException e) {
      return error(503, String.valueOf(e.getMessage()));
    }
  }

  private FullHttpResponse unauthorized() {
    if (access.settings().token().isEmpty()) {
      return error(403, "This needs a token. Set admin.token, and restart.");
    }
    FullHttpResponse response = error(401, "This needs the admin token.");
    response.headers().set("WWW-Authenticate", "Bearer");
    return response;
  }

  private FullHttpResponse error(int status, String message) {
    return json(status, new Json().with("error", message));
  }

  private FullHttpResponse json(int status, Json body) {
    return reply(status, "application/json", body.toString());
  }

  private FullHttpResponse reply(int status, String type, String text) {
    byte[] body = text.getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set("Content-Type", type + "; charset=utf-8")
        .set("Content-Length", body.length)
        .set("Connection", "close")
        .set("Cache-Control", "no-store")
        .set("X-Content-Type-Options", "nosniff")
        .set("Cross-Origin-Resource-Policy", "same-origin")
        .set("Content-Security-Policy", page.policy());
    return response;
  }
}
