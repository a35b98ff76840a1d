hdfs dfs -put public/log.txt /log.txt
hdfs dfs -setrep 2 /log.txt
