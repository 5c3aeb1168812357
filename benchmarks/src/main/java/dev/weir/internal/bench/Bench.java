package dev.weir.internal.bench;

import dev.weir.internal.algorithm.Bounds;
import dev.weir.internal.text.Counts;
import dev.weir.internal.text.Durations;
import dev.weir.internal.text.Spelling;
import dev.weir.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** The command behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    description = "Prints decisions a second for Weir and its peers, on a Redis of its own.",
    showDefaultValues = true,
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  @Parameters(paramLabel = "WORKLOAD", description = "What to run.")
  private List<Workload> workloads = Workload.ALL;

  @Option(names = "--contenders", split = ",", paramLabel = "NAME", description = "Who runs.")
  private List<Contender> contenders = Contender.ALL;

  @Option(names = "--rounds", description = "Timed turns of each contender.")
  private int rounds = 5;

  @Option(names = "--time", defaultValue = "3s", description = "The length of a turn.")
  private Duration time = Duration.ZERO;

  @Option(
      names = "--warm-up",
      paramLabel = "<time>",
      defaultValue = "5s",
      description = "The length of a first, untimed turn.")
  private Duration warmUp = Duration.ZERO;

  @Option(names = "--help", usageHelp = true, description = "Prints this.")
  boolean help;

  private Bench() {}

  /** Exits with 1 if a workload was void, and with 2 for a mistake in the arguments. */
  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(
                Workload.class, by(it -> Spelling.choose("workload", it, Workload.ALL)))
            .registerConverter(
                Contender.class, by(it -> Spelling.choose("contender", it, Contender.ALL)))
            .registerConverter(
                Duration.class,
                by(it -> Duration.ofMillis(Bounds.millis("a turn", Durations.parse(it)))))
            .registerConverter(int.class, by(it -> Counts.between(1, 1000, it)))
            .execute(arguments));
  }

  @Override
  public Integer call() {
    boolean valid = true;
    try (RedisServer redis = RedisServer.start();
        Race race = new Race(redis, contenders)) {
      System.out.printf(
          "Java %s, %d processors, Redis %s on loopback; median of %d rounds of %s%n",
          Runtime.version(),
          Runtime.getRuntime().availableProcessors(),
          redis.call("INFO", "server").text().replaceFirst("(?s).*?redis_version:(\\S+).*", "$1"),
          rounds,
          Durations.format(time.toMillis()));
      for (Workload workload : workloads) {
        race.run(workload, 1, warmUp);
        Standings standings = race.run(workload, rounds, time);
        System.out.printf("%n%s", standings);
        valid &= !standings.isVoid();
      }
    }
    return valid ? 0 : 1;
  }

  private static <T> ITypeConverter<T> by(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }
}
