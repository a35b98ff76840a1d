hdfs dfs -mkdir /course/input
hdfs dfs -put public/tides.txt /course/input
