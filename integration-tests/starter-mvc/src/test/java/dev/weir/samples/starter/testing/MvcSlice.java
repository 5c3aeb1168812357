package dev.weir.samples.starter.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;
import static org.springframework.test.web.servlet.setup.MockMvcBuilders.webAppContextSetup;

import dev.weir.Weir;
import dev.weir.servlet.RateLimitFilter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.web.context.WebApplicationContext;

/**
 * What holds in a {@code @WebMvcTest}, which each version of Spring Boot has in another package.
 */
@ContextConfiguration(classes = Shop.class)
abstract class MvcSlice {
  @Autowired MockMvc mvc;
  @Autowired Weir weir;

  @BeforeEach
  void clearCounts() {
    weir.clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/page", "/export"})
  void aLimitRefusesUntilItsCountsAreCleared(String path) throws Exception {
    mvc.perform(get(path)).andExpect(status().isOk());
    mvc.perform(get(path)).andExpect(status().isTooManyRequests());

    weir.clear();

    mvc.perform(get(path)).andExpect(status().isOk());
  }

  @Test
  void aMockMvcWithoutFiltersIsListedAndTheAdviceMendsIt(@Autowired WebApplicationContext context)
      throws Exception {
    MockMvc advised = webAppContextSetup(context).addFilters(new RateLimitFilter(weir)).build();
    advised.perform(get("/page")).andExpect(status().isOk());
    advised.perform(get("/page")).andExpect(status().isTooManyRequests());
    weir.clear();
    assertThat(weir.status().unappliedLimits()).isEmpty();

    webAppContextSetup(context).build().perform(get("/page"));

    assertThat(weir.status().unappliedLimits().values())
        .singleElement()
        .asString()
        .contains("addFilters");
  }
}
