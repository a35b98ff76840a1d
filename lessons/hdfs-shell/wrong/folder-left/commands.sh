hdfs dfs -mkdir -p /course/input
hdfs dfs -put public/tides.txt /course/input
hdfs dfs -mv /inbox/boats.txt /course/input
hdfs dfs -chmod 640 /course/input/boats.txt
hdfs dfs -rm /inbox
