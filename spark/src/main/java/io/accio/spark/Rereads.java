package io.accio.spark;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.UnresolvedWith;
import scala.jdk.javaapi.CollectionConverters;

/** The tables that Spark would scan more than once for a query. */
final class Rereads {
  private final Multiset<String> scans = HashMultiset.create();

  Rereads(LogicalPlan parsed) {
    count(parsed, 1);
  }

  boolean contains(String table) {
    return scans.count(table) > 1;
  }

  /** We write a WITH query only where it is used again, and Spark computes it for each use. */
  private void count(QueryPlan<?> plan, int times) {
    if (plan instanceof UnresolvedRelation table) {
      scans.add(table.multipartIdentifier().last(), times);
    }
    for (Object child : CollectionConverters.asJava(plan.children())) {
      count((QueryPlan<?>) child, times);
    }
    for (QueryPlan<?> inner : CollectionConverters.asJava(plan.innerChildren())) {
      count(inner, plan instanceof UnresolvedWith ? 2 : times);
    }
  }
}
