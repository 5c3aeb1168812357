package dev.weir.grpc;

import dev.weir.Weir;
import io.grpc.ChannelCredentials;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerCredentials;
import io.grpc.ServerInterceptor;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The {@link Shop} behind Weir on a loopback port, with one transport thread, and its clients. */
final class ShopServer implements AutoCloseable {
  private static final Map<String, ?> RETRY_POLICY =
      Map.of(
          "maxAttempts",
          2.0,
          "initialBackoff",
          "0.001s",
          "maxBackoff",
          "0.001s",
          "backoffMultiplier",
          1.0,
          "retryableStatusCodes",
          List.of("RESOURCE_EXHAUSTED"));

  final Shop shop = new Shop();

  /** The method of each call that has reached the server. */
  final List<String> arrived = new CopyOnWriteArrayList<>();

  final Weir weir;
  final ManagedChannel client;

  /** A stock client that tries a refused call once more, by its own policy after a millisecond. */
  final ManagedChannel retryingClient;

  private final EventLoopGroup transport =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("server-transport"), NioIoHandler.newFactory());
  private final Server server;

  ShopServer(Weir weir, Consumer<NettyServerBuilder> more) throws IOException {
    this(weir, more, InsecureServerCredentials.create(), InsecureChannelCredentials.create());
  }

  ShopServer(
      Weir weir,
      Consumer<NettyServerBuilder> more,
      ServerCredentials own,
      ChannelCredentials theirs)
      throws IOException {
    this.weir = weir;
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0), own)
            .channelType(NioServerSocketChannel.class)
            .bossEventLoopGroup(transport)
            .workerEventLoopGroup(transport)
            .fallbackHandlerRegistry(shop)
            .intercept(new RateLimitInterceptor(weir));
    more.accept(builder);
    server = builder.intercept(new Authentication()).build().start();
    InetSocketAddress address = new InetSocketAddress("127.0.0.1", server.getPort());
    client = NettyChannelBuilder.forAddress(address, theirs).build();
    Map<String, ?> everyMethod = Map.of("name", List.of(Map.of()), "retryPolicy", RETRY_POLICY);
    retryingClient =
        NettyChannelBuilder.forAddress(address, theirs)
            .defaultServiceConfig(Map.of("methodConfig", List.of(everyMethod)))
            .build();
  }

  Exchange open(String method, String... metadata) {
    return new Exchange(client, method, metadata);
  }

  /** Makes a unary call that the service answers. */
  Exchange call(String method, String... metadata) {
    return open(method, metadata).finish("user");
  }

  @Override
  public void close() throws InterruptedException {
    client.shutdownNow();
    retryingClient.shutdownNow();
    server.shutdownNow().awaitTermination();
    transport.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    weir.close();
  }

  /** Runs before Weir, and takes the metadata {@code user} at its word. */
  private final class Authentication implements ServerInterceptor {
    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
      arrived.add(call.getMethodDescriptor().getBareMethodName());
      Context context = Context.current().withValue(Shop.USER, headers.get(Exchange.key("user")));
      return Contexts.interceptCall(context, call, headers, next);
    }
  }
}
