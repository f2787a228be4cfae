// Spark's side of the benchmarks. It reads a request from each line, with tabs between the words,
// and answers with a line of JSON.
import java.io.{BufferedOutputStream, DataOutputStream, FileOutputStream}

import scala.collection.mutable.ArrayBuffer
import scala.util.Using

import org.apache.spark.graphx.{Edge, EdgeDirection, Graph, GraphXUtils}
import org.apache.spark.ml.recommendation.ALS
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.{SparkListener, SparkListenerStageCompleted}
import org.apache.spark.{SparkConf, SparkContext}

object Worker {
  val unreached = Double.PositiveInfinity

  def loadGraph(sc: SparkContext, path: String): Graph[Double, Double] = {
    val lines = sc.textFile(path, sc.defaultParallelism).coalesce(sc.defaultParallelism)
    val links = lines.map { line =>
      val words = line.split(' ')
      Edge(words(0).toLong, words(1).toLong, words(2).toDouble)
    }
    val graph = Graph.fromEdges(links, unreached).cache()
    graph.numEdges
    graph.numVertices
    graph
  }

  // GraphX's own ShortestPaths counts hops, so the weighted search is a Pregel program.
  def paths(graph: Graph[Double, Double], source: Long): String = {
    val start = System.nanoTime()
    val costs = graph
      .mapVertices((id, _) => if (id == source) 0.0 else unreached)
      .pregel(unreached, activeDirection = EdgeDirection.Out)(
        (_, cost, offer) => math.min(cost, offer),
        link => {
          val offer = link.srcAttr + link.attr
          if (offer < link.dstAttr) Iterator((link.dstId, offer)) else Iterator.empty
        },
        (a, b) => math.min(a, b))
    val seconds = (System.nanoTime() - start) / 1e9
    val reached = costs.vertices.values.filter(_ < unreached)
    val reply =
      s"""{"seconds": $seconds, "reached": ${reached.count()}, "total_cost": ${reached.sum()}}"""
    costs.unpersist()
    reply
  }

  // Each half of an implicit iteration begins with a job that sums the other side's Gram matrix,
  // and so computes that side. From one such job to the next but one is a whole iteration.
  class HalfSteps extends SparkListener {
    val ends = ArrayBuffer.empty[Long]
    override def onStageCompleted(event: SparkListenerStageCompleted): Unit = {
      val stage = event.stageInfo
      if (stage.details.contains("computeYtY")) ends += stage.completionTime.get
    }
  }

  def saveFactors(factors: RDD[(Int, Array[Float])], path: String): Unit =
    Using.resource(new DataOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
      out => factors.collect().sortBy(_._1).foreach(_._2.foreach(out.writeFloat))
    }

  def loadRatings(sc: SparkContext, path: String): RDD[ALS.Rating[Int]] = {
    val ratings = sc.textFile(path, sc.defaultParallelism).map { line =>
      val words = line.split(',')
      ALS.Rating(words(0).toInt, words(1).toInt, words(2).toFloat)
    }
    ratings.cache().count()
    ratings
  }

  // Reports the last whole iteration, when the JVM is warmest.
  def als(ratings: RDD[ALS.Rating[Int]], rank: Int, iterations: Int, lambda: Double,
          alpha: Double, folder: String): String = {
    val sc = ratings.sparkContext
    val steps = new HalfSteps
    sc.addSparkListener(steps)
    val blocks = sc.defaultParallelism
    val (users, items) =
      ALS.train(ratings, rank, blocks, blocks, iterations, lambda, implicitPrefs = true, alpha)
    saveFactors(users, s"$folder/users.f32")
    saveFactors(items, s"$folder/items.f32")
    Seq(users, items).foreach(_.unpersist())
    sc.removeSparkListener(steps)
    require(steps.ends.size == 2 * iterations, s"saw ${steps.ends.size} half-steps")
    s"""{"seconds": ${(steps.ends.last - steps.ends(steps.ends.size - 3)) / 1e3}}"""
  }

  def versions(sc: SparkContext): String = {
    val blas = dev.ludovic.netlib.blas.BLAS.getInstance().getClass.getSimpleName
    val java = System.getProperty("java.version")
    s"""{"versions": "${sc.version} on Java $java; its BLAS is $blas"}"""
  }

  def main(arguments: Array[String]): Unit = {
    val conf = new SparkConf().setAppName("benchmark")
    GraphXUtils.registerKryoClasses(conf)
    val sc = new SparkContext(conf)
    sc.setCheckpointDir(conf.get("spark.local.dir") + "/checkpoints")
    var graph: Graph[Double, Double] = null
    var ratings: RDD[ALS.Rating[Int]] = null
    var pairs: RDD[(Long, Long)] = null
    for (line <- scala.io.Source.stdin.getLines()) {
      println(line.split('\t') match {
        case Array("versions") => versions(sc)
        case Array("graph", path) => graph = loadGraph(sc, path); "{}"
        case Array("paths", source) => paths(graph, source.toLong)
        case Array("ratings", path) => ratings = loadRatings(sc, path); "{}"
        // MLlib always scales lambda by a row's count, so the exponent must be 1.
        case Array("als", rank, iterations, lambda, "1", alpha, folder) =>
          als(ratings, rank.toInt, iterations.toInt, lambda.toDouble, alpha.toDouble, folder)
        case Array("empty-jobs", jobs) => Datasets.emptyJobs(sc, jobs.toInt)
        case Array("count-words", path, partitions) => Datasets.countWords(path, partitions.toInt)
        case Array("cache-pairs", size, seed, partitions) =>
          Option(pairs).foreach(_.unpersist(blocking = true))
          pairs = Datasets.cachePairs(sc, size.toLong, seed.toLong, partitions.toInt); "{}"
        case Array("sort-cached") => Datasets.sort(pairs)
        case _ => throw new IllegalArgumentException(line)
      })
    }
    sc.stop()
  }
}
