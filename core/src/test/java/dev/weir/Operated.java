package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A Weir with an admin port on loopback, and an operator's client for that port. */
final class Operated implements AutoCloseable {
  private static final String PARSER =
      """
      import sys
      from prometheus_client.parser import text_string_to_metric_families as parse
      for family in parse(open(sys.argv[1], encoding='utf-8').read()):
          for sample in family.samples:
              print(family.type, sample.name, ascii(list(sample.labels.values())), sample.value)
      """;

  record Reply(int status, String body) {}

  final int port = Ports.free();
  final String host = "Host: 127.0.0.1:" + port;
  final Weir weir;
  private final Path file;
  private final String token;

  Operated(Path directory, Weir.Builder builder, String token, String limits) throws IOException {
    this.file = directory.resolve("weir.yaml");
    this.token = token.isEmpty() ? "" : ", token: " + token;
    write(limits);
    this.weir = builder.rules(file).build();
  }

  void write(String limits) throws IOException {
    String text = "admin: {listen: %d%s}\nlimits:\n%s".formatted(port, token, limits.indent(2));
    Files.move(
        Files.writeString(file.resolveSibling("next"), text), file, StandardCopyOption.ATOMIC_MOVE);
  }

  void acquire(String limit, String key, int times) {
    for (int i = 0; i < times; i++) {
      weir.limiter(limit).tryAcquire(key);
    }
  }

  String get(String path) {
    Reply reply = send("GET " + path, "", host);
    assertThat(reply.status()).isEqualTo(200);
    return reply.body();
  }

  /** Over a plain socket, since the JDK's clients choose the Host themselves. */
  Reply send(String route, String body, String... headers) {
    String request =
        "%s HTTP/1.1\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(route, String.join("\r\n", headers), body.length(), body);
    try (Socket socket = new Socket("127.0.0.1", port)) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      String[] reply =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[1]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The samples as Prometheus's own Python parser reads them, by type, name and label values. */
  Map<String, Double> scrape() throws IOException {
    Path text = Files.writeString(file.resolveSibling("scraped"), get("/metrics"));
    try (Child parser =
        Child.start(List.of("/usr/bin/python3", "-c", PARSER, text.toString()), Map.of())) {
      assertThat(parser.exitCode()).as(parser.err()).isZero();
      return parser
          .out()
          .lines()
          .collect(
              Collectors.toMap(
                  line -> line.substring(0, line.lastIndexOf(' ')),
                  line ->
                      Double.valueOf(line.substring(line.lastIndexOf(' ')).replace("nan", "NaN"))));
    }
  }

  @Override
  public void close() {
    weir.close();
  }
}
