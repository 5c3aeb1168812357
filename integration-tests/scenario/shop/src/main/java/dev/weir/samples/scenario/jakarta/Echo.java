package dev.weir.samples.scenario.jakarta;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Answers with what it finds in a request. X-Read says how to read it, X-Charset in what. */
final class Echo {
  private Echo() {}

  static void handle(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    String charset = request.getHeader("X-Charset");
    if (charset != null) {
      request.setCharacterEncoding(charset);
    }
    String way = Objects.requireNonNullElse(request.getHeader("X-Read"), "parameters");
    if (way.startsWith("detour")) {
      Detour.handle(request, response, way.equals("detour-and-on"));
      return;
    }
    switch (request.getDispatcherType() == DispatcherType.REQUEST ? way : "parameters") {
      case "stream" -> answer(response, bytes(request) + parameters(request));
      case "reader" -> answer(response, text(request));
      case "parameters-then-stream" -> answer(response, parameters(request) + bytes(request));
      case "parameters-then-reader" -> answer(response, parameters(request) + text(request));
      case "opened-then-parameters" -> {
        request.getInputStream();
        answer(response, parameters(request) + bytes(request));
      }
      case "stream-then-reader" -> answer(response, bytes(request) + text(request));
      case "reader-then-stream" -> answer(response, text(request) + bytes(request));
      case "parameters-twice" -> answer(response, attempt(request) + " " + attempt(request));
      case "parts" -> answer(response, parameters(request) + parts(request));
      case "parameters-then-error" -> response.sendError(410, parameters(request));
      case "stream-then-error" -> response.sendError(410, bytes(request));
      case "forward" ->
          request.getRequestDispatcher("/echo/free?user=added").forward(request, response);
      case "dispatch" -> request.startAsync().dispatch("/echo/free");
      case "dispatch-back" -> {
        request.startAsync();
        request.getAsyncContext().dispatch();
      }
      case "async" -> readInAnotherThread(request.startAsync());
      case "listener" -> NonBlockingEcho.start(request.startAsync(), false);
      case "slow-listener" -> NonBlockingEcho.start(request.startAsync(), true);
      default -> answer(response, parameters(request));
    }
  }

  static void answer(ServletResponse response, String text) throws IOException {
    response.getOutputStream().write(text.getBytes(UTF_8));
  }

  private static void readInAnotherThread(AsyncContext async) {
    async.start(
        () -> {
          try {
            answer(async.getResponse(), bytes(async.getRequest()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } finally {
            async.complete();
          }
        });
  }

  private static String bytes(ServletRequest request) throws IOException {
    return new String(request.getInputStream().readAllBytes(), ISO_8859_1);
  }

  private static String text(ServletRequest request) throws IOException {
    StringWriter text = new StringWriter();
    request.getReader().transferTo(text);
    return text.toString();
  }

  private static String attempt(ServletRequest request) {
    try {
      return parameters(request);
    } catch (RuntimeException e) {
      return e.getClass().getName();
    }
  }

  static String parameters(ServletRequest request) {
    Map<String, List<String>> all = new TreeMap<>();
    request.getParameterMap().forEach((name, values) -> all.put(name, List.of(values)));
    int names = Collections.list(request.getParameterNames()).size();
    return all + " " + names + " " + request.getParameter("note");
  }

  private static String parts(HttpServletRequest request) throws IOException, ServletException {
    Map<String, String> all = new TreeMap<>();
    for (Part part : request.getParts()) {
      all.put(part.getName(), new String(part.getInputStream().readAllBytes(), ISO_8859_1));
    }
    return all.toString();
  }
}
