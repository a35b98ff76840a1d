hdfs dfs -D dfs.blocksize=25 -put public/log.txt /log.txt
hdfs dfs -setrep 2 /log.txt
