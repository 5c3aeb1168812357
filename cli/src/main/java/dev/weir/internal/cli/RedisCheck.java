package dev.weir.internal.cli;

import dev.weir.internal.algorithm.Algorithm;
import dev.weir.internal.algorithm.Quota;
import dev.weir.internal.config.StoreSettings;
import dev.weir.internal.connection.Diagnosis;
import dev.weir.internal.connection.RedisSource;
import dev.weir.internal.redis.RedisStore;
import dev.weir.internal.store.Action;
import dev.weir.internal.store.Budget;
import dev.weir.internal.store.Claim;
import dev.weir.internal.store.Verdict;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.client.protocol.RedisCommands;
import org.redisson.command.CommandAsyncExecutor;
import org.redisson.connection.MasterSlaveEntry;

/** Tries out on Redis what the limits will do there, under a key of its own that it removes. */
final class RedisCheck {
  private RedisCheck() {}

  static void run(StoreSettings settings, List<String> errors, List<String> warnings) {
    if (settings.redis().isEmpty()) {
      warnings.add("there is no Redis to test: neither the file nor WEIR_REDIS names one");
      return;
    }
    RedisSource source = settings.redis().get();
    RedissonClient client = null;
    try {
      client = source.open(RulesCommand.TIMEOUT);
      rehearse(new RedisSource.Borrowed(client), settings);
      checkEviction(((Redisson) client).getCommandExecutor(), warnings);
    } catch (RuntimeException e) {
      errors.add(settings + " cannot be used: " + Diagnosis.of(e));
    } finally {
      if (client != null) {
        source.close(client);
      }
    }
  }

  private static void rehearse(RedisSource source, StoreSettings settings) {
    try (RedisStore redis =
        new RedisStore(
            source,
            settings.prefix().orElse(StoreSettings.USUAL_PREFIX),
            "",
            RulesCommand.TIMEOUT,
            InstantSource.system())) {
      for (Algorithm algorithm :
          List.of(Algorithm.FIXED_WINDOW, Algorithm.WEIGHTED_WINDOW, Algorithm.SLIDING_WINDOW)) {
        Budget budget = Budget.of("check", new Quota(algorithm, 3, 60_000));
        Claim claim = new Claim(budget, UUID.randomUUID().toString(), 1);
        Verdict first = ask(redis, Action.ACQUIRE, claim);
        ask(redis, Action.ACQUIRE, claim);
        ask(redis, Action.ACQUIRE, claim);
        ask(redis, Action.ACQUIRE, new Claim(budget, claim.key(), 3));
        ask(redis, Action.REFUND, claim.withReceipt(first));
        ask(redis, Action.RESET, claim);
      }
    }
  }

  private static Verdict ask(RedisStore redis, Action action, Claim claim) {
    long deadline = System.nanoTime() + RulesCommand.TIMEOUT.toNanos();
    return redis.decide(action, List.of(claim), deadline).join().get(0);
  }

  private static void checkEviction(CommandAsyncExecutor commands, List<String> warnings) {
    for (MasterSlaveEntry master : commands.getConnectionManager().getEntrySet()) {
      try {
        Map<String, String> memory =
            commands
                .<Map<String, String>, Map<String, String>>writeAsync(
                    master, StringCodec.INSTANCE, RedisCommands.INFO_MEMORY)
                .toCompletableFuture()
                .join();
        String policy = memory.getOrDefault("maxmemory_policy", "unknown");
        if (!policy.equals("noeviction")) {
          warnings.add(
              "Redis's maxmemory-policy is "
                  + policy
                  + ", so when it is full it may reset counts; use noeviction");
          return;
        }
      } catch (CompletionException e) {
        warnings.add(
            "Redis's eviction policy cannot be read, and should be noeviction: " + Diagnosis.of(e));
        return;
      }
    }
  }
}
