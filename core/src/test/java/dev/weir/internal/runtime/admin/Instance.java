package dev.weir.internal.runtime.admin;

import dev.weir.adapter.Refusal;
import dev.weir.internal.config.Resolvers;
import dev.weir.internal.config.RulesFile;
import dev.weir.internal.config.yaml.FileText;
import dev.weir.internal.rules.request.DescribedRequest;
import dev.weir.internal.runtime.WeirRuntime;
import dev.weir.testkit.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A running Weir with an admin port and a rules file that a test can edit. */
final class Instance implements AutoCloseable {
  static final String TOKEN = "the-operators-token";
  static final String READ_TOKEN = "the-watchers-token";

  final WeirRuntime runtime;
  private final String address;
  private final Path file;

  Instance(Path directory, String host, String rules) {
    int port = Ports.free();
    address = host + ":" + port;
    file = directory.resolve(port + ".yaml");
    write(rules);
    runtime =
        new WeirRuntime(new RulesFile(() -> FileText.read(file), Map.of(), Resolvers.NONE).read())
            .withAdminPort();
  }

  /** Serves the rules of the second argument, for a test that freezes a whole process. */
  public static void main(String[] arguments) throws IOException {
    try (Instance instance = new Instance(Path.of(arguments[0]), "127.0.0.1", arguments[1])) {
      System.out.println("serving " + instance.url());
      System.in.read();
    }
  }

  /** An address of this machine that is not loopback. */
  static Optional<String> outerAddress() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(NetworkInterface::inetAddresses)
          .filter(each -> each instanceof Inet4Address && !each.isLoopbackAddress())
          .map(InetAddress::getHostAddress)
          .findFirst();
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return "http://" + address + "/";
  }

  void write(String rules) {
    String admin =
        "admin: {listen: '%s', token: %s, read-token: %s}\n".formatted(address, TOKEN, READ_TOKEN);
    try {
      Path next = Files.writeString(file.resolveSibling("next"), admin + rules);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The status of a request. Every header but those of proxies has the key, unless it is empty. */
  int get(String path, String peer, String key) {
    DescribedRequest request =
        new DescribedRequest(
            "GET",
            new DescribedRequest.Target("", path, path, ""),
            peer,
            null,
            name -> key.isEmpty() || name.contains("Forwarded") ? List.of() : List.of(key),
            new HashMap<>(),
            new byte[0]);
    Refusal refusal = runtime.guard().acquire(request).refusal();
    return refusal == null ? 200 : refusal.status();
  }

  /** Sends some requests with a key, and gives how many have passed. */
  long send(String path, String key, int times) {
    return IntStream.range(0, times).filter(i -> get(path, "192.0.2.1", key) == 200).count();
  }

  @Override
  public void close() {
    runtime.close();
  }
}
