package dev.weir.agent.programs;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import net.bytebuddy.ByteBuddy;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.redisson.config.ConstantDelay;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.Yaml;

/** Uses its own copy of each library that an agent is apt to bring. Takes a Redis address. */
public final class OwnLibraries {
  public static void main(String[] arguments) {
    Greeter.main(arguments);

    Config config = new Config().setCodec(StringCodec.INSTANCE);
    config
        .useSingleServer()
        .setAddress(arguments[0])
        .setTimeout(60_000)
        // With its default, a random delay, this version fails one start in a hundred.
        .setRetryDelay(new ConstantDelay(Duration.ofSeconds(1)));
    RedissonClient redisson = Redisson.create(config);
    System.out.println("Redisson " + redisson.getAtomicLong("own").incrementAndGet());
    redisson.shutdown();

    System.out.println("daemon " + new DefaultThreadFactory("own").newThread(() -> {}).isDaemon());
    System.out.println("YAML " + new Yaml().<Object>load("a: 1"));
    Class<?> made =
        new ByteBuddy().subclass(Object.class).name("own.Made").make().load(null).getLoaded();
    System.out.println(made);
    System.out.println(LoggerFactory.getLogger("own").getClass());
  }
}
