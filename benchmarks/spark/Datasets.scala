// Spark's side of the rows on datasets: empty jobs, word count and sorting.
import java.util.zip.CRC32

import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions.{col, explode, split}

object Datasets {
  def timed[T](work: => T): (T, Double) = {
    val start = System.nanoTime()
    val result = work
    (result, (System.nanoTime() - start) / 1e9)
  }

  def emptyJobs(sc: SparkContext, jobs: Int): String = {
    val cores = sc.defaultParallelism
    val numbers = sc.parallelize(0 until cores, cores)
    val (_, seconds) = timed(for (_ <- 1 to jobs) require(numbers.count() == cores))
    s"""{"seconds": ${seconds / jobs}}"""
  }

  def countWords(path: String, partitions: Int): String = {
    val spark = SparkSession.builder().getOrCreate()
    spark.conf.set("spark.sql.shuffle.partitions", partitions.toLong)
    spark.conf.set("spark.sql.files.maxPartitionBytes", new java.io.File(path).length / partitions + 1)
    // Internal rows spare Spark the making of objects, and the check reuses their shuffle.
    val ((counts, distinct), seconds) = timed {
      val words = spark.read.text(path).select(explode(split(col("value"), " ")).as("word"))
      val counts = words.where(col("word") =!= "").groupBy("word").count().queryExecution.toRdd
      (counts, counts.count())
    }
    val (total, digest) = counts
      .map { row =>
        val crc = new CRC32
        crc.update(row.getUTF8String(0).getBytes)
        (row.getLong(1), crc.getValue * row.getLong(1))
      }
      .reduce((a, b) => (a._1 + b._1, a._2 + b._2))
    val short = digest & ((1L << 48) - 1)
    s"""{"seconds": $seconds, "distinct": $distinct, "total": $total, "digest": $short}"""
  }

  def mix(seed: Long): Long = {
    var bits = (seed ^ (seed >>> 30)) * 0xbf58476d1ce4e5b9L
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL
    bits ^ (bits >>> 31)
  }

  def cachePairs(sc: SparkContext, size: Long, seed: Long, partitions: Int): RDD[(Long, Long)] = {
    val pairs = sc.range(0, size, 1, partitions).map(i => (mix(i + (seed << 40)), i)).cache()
    pairs.count()
    pairs
  }

  case class Run(count: Long, digest: Long, descents: Long, first: Long, last: Long)

  def walk(pairs: Iterator[(Long, Long)]): Iterator[Run] = {
    var count, digest, descents, first, last = 0L
    while (pairs.hasNext) {
      val pair = pairs.next()
      if (count == 0) first = pair._1 else if (pair._1 < last) descents += 1
      last = pair._1
      count += 1
      digest += pair._1 * (2 * pair._2 + 1)
    }
    Iterator(Run(count, digest, descents, first, last)).filter(_.count > 0)
  }

  def sort(pairs: RDD[(Long, Long)]): String = {
    val (runs, seconds) = timed(pairs.sortByKey().mapPartitions(walk).collect())
    val between = runs.zip(runs.tail).count { case (a, b) => b.first < a.last }
    val figures = s""""count": ${runs.map(_.count).sum}, "digest": ${runs.map(_.digest).sum >>> 16}"""
    s"""{"seconds": $seconds, $figures, "descents": ${runs.map(_.descents).sum + between}}"""
  }
}
