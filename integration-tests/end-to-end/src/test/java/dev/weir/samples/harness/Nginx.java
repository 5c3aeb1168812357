package dev.weir.samples.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.testkit.Child;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real nginx in front of a server. It reaches the server from 127.0.0.1. */
public final class Nginx implements AutoCloseable {
  private static final Path ON_DEBIAN = Path.of("/usr/sbin/nginx");
  private static final String CONFIGURATION =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      error_log stderr;
      events {}
      http {
        access_log access.log combined;
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
        map $http_forwarded $earlier_hops {
          "" "";
          default "$http_forwarded, ";
        }
        server {
          listen 127.0.0.1:%d;
          location / {
            proxy_pass http://127.0.0.1:%d;
            proxy_set_header %s '%s';
          }
        }
      }
      """;

  private final int port = Ports.free();
  private final Child process;

  /** Starts one that sets this header, and passes on every other as the client sent it. */
  public Nginx(Path directory, Server behind, String header, String value) throws IOException {
    Path file = directory.resolve("nginx.conf");
    Files.writeString(file, CONFIGURATION.formatted(port, behind.port(), header, value));
    String program = Files.isExecutable(ON_DEBIAN) ? ON_DEBIAN.toString() : "nginx";
    process = Child.start(List.of(program, "-p", directory + "/", "-c", file.toString()), Map.of());
    process.await("nginx listens", () -> Files.exists(directory.resolve("nginx.pid")));
  }

  public int port() {
    return port;
  }

  /** The status of a GET from a chosen loopback address, which Java 17's client cannot send. */
  public static int statusFrom(String client, int port, String path, String... headers)
      throws IOException {
    InetAddress server = InetAddress.getByName("127.0.0.1");
    try (Socket socket = new Socket(server, port, InetAddress.getByName(client), 0)) {
      socket.setSoTimeout(60_000);
      StringBuilder request = new StringBuilder("GET " + path + " HTTP/1.0\r\n");
      List.of(headers).forEach(header -> request.append(header).append("\r\n"));
      socket.getOutputStream().write((request + "\r\n").getBytes(ISO_8859_1));
      String response = new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
      return Integer.parseInt(response.split(" ", 3)[1]);
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
